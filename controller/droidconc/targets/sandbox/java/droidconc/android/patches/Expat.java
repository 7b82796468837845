package droidconc.android.patches;

import droidconc.link.Replaces;
import java.io.IOException;
import java.io.StringReader;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.XMLReader;

/** Android's SAX parser is native code. The JDK's takes its place. */
public final class Expat {
  private Expat() {}

  @Replaces("org.apache.harmony.xml.ExpatReader")
  public static void parse(Object expat, InputSource input) throws IOException, SAXException, ParserConfigurationException {
    XMLReader settings = (XMLReader) expat;
    SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
    factory.setNamespaceAware(settings.getFeature("http://xml.org/sax/features/namespaces"));
    XMLReader reader = factory.newSAXParser().getXMLReader();
    reader.setContentHandler(settings.getContentHandler());
    reader.setErrorHandler(settings.getErrorHandler());
    reader.setEntityResolver((_, _) -> new InputSource(new StringReader(""))); // Expat fetches no external entity.
    reader.parse(input);
  }
}
